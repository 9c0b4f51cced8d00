# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Bash completion for lprofctl. Its names come from lprofctl itself.

# _lprofctl_offer WORD CANDIDATES: completes WORD's last item. Bash replaces only what follows
# the last colon.
_lprofctl_offer() {
	local item=${1##*,} candidate

	for candidate in $2; do
		[[ $candidate == "$item"* ]] || continue
		candidate=${1%"$item"}$candidate
		[[ $1 != *:* || $COMP_WORDBREAKS != *:* ]] || candidate=${candidate#"${1%:*}:"}
		COMPREPLY+=("$candidate")
	done
}

# _lprofctl_list PROGRAM WHAT WORD
_lprofctl_list() {
	_lprofctl_offer "$3" "$("$1" list "$2" "${3##*,}*" 2>/dev/null | cut -d' ' -f1)"
}

# _lprofctl_options PROGRAM COMMAND
_lprofctl_options() {
	local others='/^Options of top/,/^$/d'

	[[ $2 != top ]] || others='/^.{6}--(output|mode|trigger|repeat|max-size|every|keep|then) /d'
	"$1" --help | sed -nE -e "$others" -e 's/^.{6}(--[-a-z]+).*/\1/p'
}

_lprofctl() {
	local line=${COMP_LINE:0:COMP_POINT} words word previous

	read -ra words <<<"$line"
	[[ $line != *[[:space:]] ]] || words+=('')
	word=${words[-1]} previous=${words[-2]}
	COMPREPLY=()

	if ((${#words[@]} == 2)); then
		_lprofctl_offer "$word" "--help --version $("$1" --help |
			sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')"
		return
	fi
	case ${words[1]},$previous in
	list,list) _lprofctl_offer "$word" 'counters functions events probes' ;;
	list,counters | list,functions | list,events) _lprofctl_list "$1" "$previous" "$word" ;;
	record,-- | top,--) mapfile -t COMPREPLY < <(compgen -c -- "$word") ;;
	snapshot,*) [[ $word != -* ]] || _lprofctl_offer "$word" '--output --help' ;;
	start,* | record,* | top,*)
		[[ " ${words[*]:0:${#words[@]}-1} " != *' -- '* ]] || return 0
		case $previous in
		-e | --counters) _lprofctl_list "$1" counters "$word" ;;
		-f | -n | -g | --filter | --exclude | --graph | --trigger | --args)
			_lprofctl_list "$1" functions "$word"
			;;
		-t | --tracepoint) _lprofctl_offer "$word" "$("$1" list events 2>/dev/null)" ;;
		-p | --pid) _lprofctl_offer "$word" "$(cd /proc && echo [0-9]*)" ;;
		--then) mapfile -t COMPREPLY < <(compgen -c -- "$word") ;;
		--format) _lprofctl_offer "$word" 'text json' ;;
		--hook) _lprofctl_offer "$word" 'fgraph trampoline' ;;
		--mode) _lprofctl_offer "$word" 'stream fill ring' ;;
		*) [[ $word != -* ]] || _lprofctl_offer "$word" "$(_lprofctl_options "$1" "${words[1]}")" ;;
		esac
		;;
	esac
}

complete -o default -F _lprofctl lprofctl
