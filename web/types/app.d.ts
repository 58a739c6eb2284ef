// The types that every module may use without an import. `api.d.ts` is made by `npm run types`.

import type { components, paths } from "./api";

/** `api` never asks for a stream. */
type Content<T> = T extends { content: infer ByMediaType }
  ? ByMediaType[Exclude<keyof ByMediaType, "text/event-stream">]
  : undefined;
type Operation<P extends string, M extends string> = paths[`/api/v1${P}` & keyof paths][M &
  keyof paths[keyof paths]];
type Parameters<O, Place extends string> = O extends { parameters: { [K in Place]?: infer T } }
  ? NonNullable<T>
  : never;
/** A write that has an answer gives 204 only to tokens that may not read, and the app's token always may. */
type Success<Status> = [Status & (200 | 201 | 202)] extends [never]
  ? Status & 204
  : Status & (200 | 201 | 202);

declare global {
  /** A schema of the OpenAPI document. */
  type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

  type Card = Schema<"Card">;
  type Deck = Schema<"Deck">;
  type Entry = Schema<"DeckEntry">;
  type Format = Schema<"Format">;
  type System = Schema<"System">;

  /** The paths that take a method, without the API's prefix. */
  type ApiPath<M extends string> = {
    [P in keyof paths]: paths[P] extends Record<M, object>
      ? P extends `/api/v1${infer R}`
        ? R
        : never
      : never;
  }[keyof paths];

  type ApiOptions<P extends string, M extends string> = {
    path?: Parameters<Operation<P, M>, "path">;
    query?: Parameters<Operation<P, M>, "query">;
    /** Sent as JSON, but for a Blob, which is sent as it is. */
    body?: Operation<P, M> extends { requestBody?: infer B } ? Content<NonNullable<B>> | Blob : never;
    headers?: Record<string, string>;
    key?: string;
    signal?: AbortSignal;
  };

  type ApiAnswer<P extends string, M extends string> =
    Operation<P, M> extends { responses: infer R } ? Content<R[Success<keyof R>]> : never;

  type ApiItem<P extends string> = ApiAnswer<P, "get"> extends { items: (infer Item)[] } ? Item : never;

  type ApiCall<M extends string> = <P extends ApiPath<M>>(
    route: P,
    options?: ApiOptions<P, M>,
  ) => Promise<ApiAnswer<P, M>>;

  /** A resource with its `ETag`. */
  type Tagged<T> = { value: T; tag: string };

  /** What the router hands to a page. `signal` aborts when the user leaves it. */
  type Visit = { params: Record<string, string>; query: URLSearchParams; signal: AbortSignal };

  type Child = Node | string | number | false | null | undefined | Child[];

  type Props = {
    [E in keyof HTMLElementEventMap as `on${E}`]?: (event: HTMLElementEventMap[E]) => unknown;
  } & {
    style?: Record<string, string | number>;
    [attribute: string]: unknown;
  };

  /** The element that `tag.class.class` makes. */
  type ElementOf<Selector, Tags> = Selector extends `${infer Tag}.${string}`
    ? Tags[Tag & keyof Tags]
    : Tags[Selector & keyof Tags];
}
