# An arena with PostgreSQL and Redis, on 127.0.0.1:8000. Its settings go in .env beside this file.
# See docs/deploying.md.

services:
  arena:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      DATABASE_URL: postgresql://arena:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/arena
      REDIS_URL: redis://redis/0
      ARENA_PUBLIC_URL: ${ARENA_PUBLIC_URL:-http://localhost:8000}
      # A proxy on the host reaches the published port from the network's gateway.
      ARENA_PROXIES: ${ARENA_PROXIES:-172.29.83.1}
    restart: unless-stopped
    stop_grace_period: 60s
    cap_drop: [ALL]
    # Docker's default profiles forbid the user namespaces that the sandbox is made of.
    security_opt: [no-new-privileges, seccomp=unconfined, apparmor=unconfined]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/var/lib/arena"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 2m

  postgres:
    image: postgres:17
    # The arena needs two for each core, so the default of 100 is too few on a large host.
    command: [postgres, -c, "max_connections=${POSTGRES_CONNECTIONS:-600}"]
    environment:
      POSTGRES_USER: arena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=arena]
      interval: 5s

  redis:
    image: redis:7
    command: [redis-server, --save, ""]  # the database can replace all that it holds
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:

networks:
  default:
    ipam:
      config: [{subnet: 172.29.83.0/24, gateway: 172.29.83.1}]
