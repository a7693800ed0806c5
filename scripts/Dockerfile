FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && apt-get clean
COPY . /source
RUN pip install --no-cache-dir /source && rm -rf /source
WORKDIR /work
ENTRYPOINT ["fitgrade"]
