FROM python:3.15-slim

ENV PYTHONUNBUFFERED=1 NPCODER_HOME=/data NPCODER_CACHE=/opt/npcoder

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[server]"
# With the language model in the image, no container needs the internet.
RUN python -c "from annotator.language.model import ensure_model; ensure_model()" \
    && chmod -R a+rX /opt/npcoder
RUN useradd --uid 10001 --create-home npcoder && install -d -o npcoder -g npcoder -m 700 /data

USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["npcoder", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-worker"]
