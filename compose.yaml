# Two nodes on one PostgreSQL, behind a load balancer at http://127.0.0.1:8080:
#   POSTGRES_PASSWORD=... docker compose up
# To go public, put the TLS proxy from docs/operating.md in front of that port.
x-node: &node
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://quarterdeck@database/quarterdeck
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    # The network below. It holds the balancer, and the gateway through which a proxy on the host connects.
    QUARTERDECK_TRUSTED_PROXIES: &subnet 172.29.80.0/24
  depends_on:
    database:
      condition: service_healthy

services:
  balancer:
    image: nginx:stable
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./deploy/balancer.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on: [first, second]
  # nginx resolves the nodes' names once, so their addresses must not change when they restart.
  first:
    <<: *node
    networks: { default: { ipv4_address: 172.29.80.11 } }
  second:
    <<: *node
    networks: { default: { ipv4_address: 172.29.80.12 } }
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

networks:
  default:
    ipam:
      config: [{ subnet: *subnet, ip_range: 172.29.80.128/25, gateway: 172.29.80.1 }]

volumes:
  database:
