FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --features postgres-tls

FROM debian:bookworm-slim
# Card pictures use these fonts for the letters and emoji that the built-in font lacks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 quarterdeck \
    && install -d -o quarterdeck /data
COPY --from=build /source/target/release/quarterdeck /usr/local/bin/quarterdeck
USER 10001
WORKDIR /data
VOLUME /data
ENV QUARTERDECK_BIND=0.0.0.0:8080 DATABASE_URL=sqlite:///data/quarterdeck.db
EXPOSE 8080
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["quarterdeck"]
