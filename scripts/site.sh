#!/usr/bin/env bash
# Builds the static site: the screen and the course as WebAssembly. Any web server can serve the folder.
#
#   scripts/site.sh [FOLDER]
#
# The folder defaults to dist/site.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/dist/site}"
out=$(cd "${1:-$root/dist/site}" && pwd)
cd "$root"

# Inlining makes the program an eighth larger, so only the packages in which a run spends its time get it.
inlined=(-gcflags all=-l)
for packages in ./sim/... ./producer/... ./broker/... ./internal/base/... ./tui/internal/history runtime internal/... cmp encoding/binary math/... slices time; do
	inlined+=(-gcflags "$packages=")
done
GOOS=js GOARCH=wasm go build -trimpath "${inlined[@]}" -ldflags "-s -w" -o "$out/kafkasim.wasm" ./tui/internal/site/wasm

go mod download codeberg.org/go-fonts/dejavu
fonts=$(go list -m -f '{{.Dir}}' codeberg.org/go-fonts/dejavu)
install -m 644 tui/internal/site/page/* "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$fonts/dejavusansmono/DejaVuSansMono.ttf" "$out/"
install -m 644 "$fonts/LICENSE-DejaVu" "$out/DejaVuSansMono-LICENSE.txt"
# The page unpacks these itself, so that the download is small from any server.
gzip -9nf --suffix .gzip "$out/kafkasim.wasm" "$out/DejaVuSansMono.ttf"
echo "$out"
