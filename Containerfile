# Builds Teddy's images and updates on any system that runs containers. See docs/firmware.md.
FROM debian:trixie-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates nodejs npm
COPY . /opt/teddy
RUN /opt/teddy/scripts/setup --image
# Mount a volume here, to keep the models and the slow steps between builds.
ENV TEDDY_HOME=/cache
WORKDIR /out
ENTRYPOINT ["node", "/opt/teddy/dist/cli/main.js", "image"]
