# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
# Assertions for guest tests (busybox sh) and host tests (bash); tests/run loads them.
#
# Each assertion prints one TAP line and lets the test go on. Any other command that fails ends
# the test, as a failure. Variables that start with t_ are this file's.

t_pass() {
	echo "ok - $1"
}

# t_fail TITLE DETAIL...
t_fail() {
	echo "not ok - $1"
	shift
	printf '%s\n' "$@" | sed -n '1,40s/^/#   /p'
}

# t_run COMMAND...: sets t_status, t_stdout and t_stderr. Files and not pipes, since a command may
# leave a background process behind.
t_run() {
	t_files=$(mktemp -d)
	t_status=0
	"$@" >"$t_files/stdout" 2>"$t_files/stderr" || t_status=$?
	t_stdout=$(tr -d '\0' <"$t_files/stdout")
	t_stderr=$(tr -d '\0' <"$t_files/stderr")
	rm -r "$t_files"
}

# t_found PATTERN TEXT
t_found() {
	printf '%s\n' "$2" | grep -E -e "$1" >/dev/null
}

# t_numbers TITLE CONDITION A B [C]: judges an awk condition. What is not a number always fails,
# so that a missing value ("" or jq's "null") is not taken for zero.
t_numbers() {
	awk -v a="$3" -v b="$4" -v c="${5-0}" 'BEGIN {
		number = "^-?[0-9]+([.][0-9]+)?([eE][-+]?[0-9]+)?$"
		if (a !~ number || b !~ number || c !~ number)
			exit 1
		a += 0; b += 0; c += 0
		distance = a > b ? a - b : b - a
		exit !('"$2"')
	}' && t_pass "$1"
}

# check TITLE COMMAND...: the command succeeds.
check() {
	t_title=$1
	shift
	t_run "$@"
	if [ "$t_status" = 0 ]; then
		t_pass "$t_title"
	else
		t_fail "$t_title" "status $t_status from: $*" "$t_stderr" "$t_stdout"
	fi
}

# refuses TITLE STATUS PATTERN COMMAND...: it exits with STATUS, and its stderr matches PATTERN.
refuses() {
	t_title=$1 t_expected=$2 t_pattern=$3
	shift 3
	t_run "$@"
	if [ "$t_status" = "$t_expected" ] && t_found "$t_pattern" "$t_stderr"; then
		t_pass "$t_title"
	else
		t_fail "$t_title" "expected status $t_expected and /$t_pattern/ from: $*" \
			"got status $t_status and: $t_stderr"
	fi
}

# equal TITLE ACTUAL EXPECTED
equal() {
	if [ "$2" = "$3" ]; then
		t_pass "$1"
	else
		t_fail "$1" "expected: $3" "got:      $2"
	fi
}

# matches TITLE TEXT PATTERN: a line of TEXT matches the extended regular expression.
matches() {
	if t_found "$3" "$2"; then
		t_pass "$1"
	else
		t_fail "$1" "expected /$3/ in:" "$2"
	fi
}

# lacks TITLE TEXT PATTERN: TEXT is not empty, and none of its lines matches.
lacks() {
	if [ -n "$2" ] && ! t_found "$3" "$2"; then
		t_pass "$1"
	else
		t_fail "$1" "expected text without /$3/, got:" "$2"
	fi
}

# within TITLE ACTUAL EXPECTED TOLERANCE: TOLERANCE is absolute, or a share of EXPECTED like 1%.
within() {
	case $4 in
	*%) t_limit='c / 100 * (b < 0 ? -b : b)' ;;
	*) t_limit=c ;;
	esac
	t_numbers "$1" "distance <= $t_limit" "$2" "$3" "${4%\%}" ||
		t_fail "$1" "expected '$3' within $4, got '$2'"
}

# at_least TITLE ACTUAL LIMIT
at_least() {
	t_numbers "$1" 'a >= b' "$2" "$3" || t_fail "$1" "expected at least '$3', got '$2'"
}

# at_most TITLE ACTUAL LIMIT
at_most() {
	t_numbers "$1" 'a <= b' "$2" "$3" || t_fail "$1" "expected at most '$3', got '$2'"
}

# skip TITLE [REASON]: one check cannot be made here.
skip() {
	echo "ok - $1 # SKIP ${2-}"
}

# skip_all REASON: nor can the rest of the file.
skip_all() {
	skip 'the rest of this file' "$1"
	t_end
	exit 0
}

# keep FILE...: in a guest, leaves files in $ARTIFACTS/KERNEL/ for the host tests.
keep() {
	cp -r "$@" "${ARTIFACTS:?}"
}

# Without this line, the runner knows that the test ended early.
t_end() {
	echo '# end of test'
}
