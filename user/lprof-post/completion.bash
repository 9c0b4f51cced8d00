# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Bash completion for lprof-post. Its names come from the program's own help.

# _lprof_post_section PROGRAM TITLE: the first word of each line in that section of the help.
_lprof_post_section() {
	"$1" --help | sed -n "/^$2/,/^\$/s/^  \([-a-z]*\) .*/\1/p"
}

# _lprof_post_sorts PROGRAM: the sort keys of the view on the command line.
_lprof_post_sorts() {
	local view=flat i

	for ((i = 1; i + 1 < ${#COMP_WORDS[@]}; i++)); do
		[[ ${COMP_WORDS[i]} == --view || ${COMP_WORDS[i]} == -v ]] || continue
		view=${COMP_WORDS[i + 1]}
		[[ $view != = ]] || view=${COMP_WORDS[i + 2]}
	done
	"$1" --help | sed -n '/^Sort keys/,/^$/p' |
		awk -v view="$view" '/^  [a-z]/ { ours = $1 == view; $1 = "" } ours'
}

_lprof_post() {
	local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} names

	# Bash splits --view=tree into three words.
	[[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
	[[ $word != = ]] || word=
	case $option in
	--view | -v) names=$(_lprof_post_section "$1" Views) ;;
	--format | -F) names=$(_lprof_post_section "$1" Formats) ;;
	--sort | -s) names=$(_lprof_post_sorts "$1") ;;
	--by) names='retval cgroup comm pid tgid ns_pid ns_tgid event arg1 arg2 arg3 arg4 arg5 arg6' ;;
	--statistic) names='mean p99 total calls' ;;
	--metric | -m) names='ns latency blocked runnable cycles instructions cache-misses branch-misses page-faults' ;;
	*) [[ $word != -* ]] || names=$("$1" --help | sed -n 's/^  ... \(--[-a-z]*\) .*/\1/p') ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "${names-}" -- "$word")
}

complete -o default -F _lprof_post lprof-post
