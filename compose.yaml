# Two nodes on one PostgreSQL: POSTGRES_PASSWORD=... docker compose up
# Put any load balancer in front of ports 8081 and 8082; it needs no sticky sessions.
x-node: &node
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://quarterdeck@database/quarterdeck
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password}
  depends_on:
    database:
      condition: service_healthy

services:
  first:
    <<: *node
    ports: ["127.0.0.1:8081:8080"]
  second:
    <<: *node
    ports: ["127.0.0.1:8082:8080"]
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: quarterdeck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "quarterdeck"]
      interval: 2s
      retries: 30

volumes:
  database:
