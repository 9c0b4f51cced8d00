# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Runs lprof-post under a memory cap. A sanitiser reserves terabytes of address space, so this puts
# the plain builds on the PATH.

top=$(realpath "$TESTS/..")
out=${O#"$top/"}
MAKEFLAGS='' flock "$O/plain.lock" \
	make -s -C "$top" O="$out" "$out/bin/lprof-post" "$out/bin/mkhuge" "$out/bin/mktrace"
PATH=$O/bin:$PATH

# capped MIB OPTION...: lprof-post on the file "input".
capped() {
	(ulimit -v $(($1 << 10)) && exec lprof-post "${@:2}" input)
}

# gives TITLE MIB FILTER EXPECTED OPTION...: asks the JSON report.
gives() {
	capped "$2" --format json --top 2 "${@:5}" >report.json 2>stderr || cat stderr
	equal "$1" "$(jq -c "$3" report.json)" "$4"
}

warned() {
	matches 'with a warning' "$(cat stderr)" "warning: .*$1"
}
