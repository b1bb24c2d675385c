FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/cairn && /opt/cairn/bin/pip install --no-cache-dir -c /source/requirements.lock /source

FROM python:3.12-slim
COPY --from=build /opt/cairn /opt/cairn
# A new volume takes the owner and mode of the folder that it is mounted on.
RUN useradd --system --uid 999 cairn && install -d -o cairn -m 700 /data /uploads /backups
ENV PATH=/opt/cairn/bin:$PATH CAIRN_DATA_DIR=/data HOME=/data
USER cairn
WORKDIR /data
EXPOSE 8000
CMD ["gunicorn", "cairn.wsgi", "--bind=0.0.0.0:8000", "--preload", "--workers=2", "--threads=500", "--keep-alive=130"]
