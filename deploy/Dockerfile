# Not covered by CI. Build from the top of the checkout:
#   docker build -f deploy/Dockerfile -t plainview .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /plainview ./cmd/plainview

# The binary and the root certificates are all there is, so --render and --guard are not available.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /plainview /plainview
USER 65532:65532
# The server refuses to start at this address without PLAINVIEW_TOKEN.
ENV PLAINVIEW_LISTEN=:8377
EXPOSE 8377
ENTRYPOINT ["/plainview"]
CMD ["serve"]
