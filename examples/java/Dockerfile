# An image that holds the jars, for a job with no program.jars. Build it on the executor image that your chart uses.
ARG EXECUTOR_IMAGE
FROM ${EXECUTOR_IMAGE}
COPY target/jars/ /opt/croupier/jars/
