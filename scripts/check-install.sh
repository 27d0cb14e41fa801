#!/usr/bin/env bash
# Checks the current commit as a stranger would get it: installed from a clone, unpacked from a
# release archive, and imported by another module.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GOWORK=off

git clone --quiet "file://$root" "$work/clone"
(cd "$work/clone" && GOBIN="$work/installed" CGO_ENABLED=0 go install -trimpath ./cmd/kafkasim)
archive=$("$work/clone/scripts/release.sh" "$work/dist" "$(go env GOOS)/$(go env GOARCH)")
mkdir "$work/unpacked" "$work/elsewhere" "$work/user"
tar -xzf "$archive" -C "$work/unpacked" --strip-components=1

# Nothing may depend on the checkout.
mv "$work/clone" "$work/moved"
cd "$work/elsewhere"
for kafkasim in "$work"/{installed,unpacked}/kafkasim; do
	"$kafkasim" --version
	"$kafkasim" list --names | xargs "$kafkasim" run >report || { cat report; exit 1; }
	tail -n 1 report
done

cd "$work/user"
cp "$root/scripts/testdata/importer/importer_test.go" "$work/moved/go.sum" .
module=github.com/kafkasim/kafkasim
sed "s|^module .*|module example.com/user|" "$work/moved/go.mod" >go.mod
go mod edit -require="$module@v0.0.0" -replace="$module=$work/moved"
CGO_ENABLED=0 go test -trimpath .
