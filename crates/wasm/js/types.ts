// The API's own types, generated from its OpenAPI document, and the few that only this package has.

import type { components, operations } from "./api.js";

/** Any of the API's types, by its name in the OpenAPI document. */
export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

export type Bulk = Schema<"SystemCopy">;
export type Changes = Schema<"SystemChanges">;
export type Card = Schema<"Card">;
export type CardPage = Schema<"CardPage">;
export type CandidatePage = Schema<"CandidatePage">;
export type CandidateSearch = Schema<"CandidateSearch">;
export type DeckEntry = Schema<"DeckEntry">;
export type ImportedDeck = Schema<"ImportedDeck">;
export type ListToExport = Schema<"ListToExport">;
export type Repair = Schema<"DeckRepair">;
export type Verdict = Schema<"Verdict">;

/** A list to judge. A whole deck will do. */
export type List = Pick<CandidateSearch, "format" | "cards">;

export type Search = Pick<CandidateSearch, "q" | "sort" | "limit" | "cursor">;

type ServerExportKind = NonNullable<NonNullable<operations["export_list"]["parameters"]["query"]>["as"]>;

/** The kinds of file that link to no pictures. */
export type ExportKind = Exclude<ServerExportKind, "tts" | "cockatrice_cards">;

export interface ExportedFile {
  text: string;
  media_type: string;
  /** Without the dot. */
  extension: string;
}

/** Sends a GET to a path under the server's `/api/v1`. */
export type Get = (path: string) => Promise<Response>;
