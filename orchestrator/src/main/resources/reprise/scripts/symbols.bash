# shellcheck shell=bash disable=SC2154 # The runner's parts share their variables.
# Looks up the addresses of a run's call paths while its binaries are sure to be the ones that ran.

print_module_symbols() {
  local module=$1
  shift
  printf '%s\0' "$module"
  # A debuginfod server would be asked over the network.
  printf '0x%s\n' "$@" | DEBUGINFOD_URLS='' "${container[@]}" addr2line -C -f -i -a -e "$module" ||
    printf '0x%s\n' "$@" | DEBUGINFOD_URLS='' "${container[@]}" eu-addr2line -C -f -i -a -e "$module"
  printf '\0'
  # Sorted among the symbols, each address follows the one that it may lie in.
  {
    "${container[@]}" nm -CS --defined-only "$module" </dev/null
    "${container[@]}" nm -CSD --defined-only "$module" </dev/null
    printf '%s @\n' "$@"
  } | grep -aE '^[0-9a-f]+ (@|[0-9a-f]+ [TtWwi] )' | LC_ALL=C sort | grep -aB1 ' @$'
  printf '\0'
}

print_symbols() {
  local entry module='' addresses=()
  while IFS= read -rd '' entry; do
    if [[ ${entry% *} != "$module" && -n $module ]]; then
      print_module_symbols "$module" "${addresses[@]}"
      addresses=()
    fi
    module=${entry% *}
    addresses+=("${entry##* }")
  done
  [[ -z $module ]] || print_module_symbols "$module" "${addresses[@]}"
} 2>/dev/null

# Most runs have the same addresses, and share one file.
store_symbols() {
  local lists=("$attempt"/traces/{addresses,backtrace}-*) all=$attempt/traces/addresses known
  ((${#lists[@]} > 0)) || return 0
  (cd "$attempt/traces" && LC_ALL=C exec sort -zu addresses-* backtrace-* >"$all") && known=$(sha256sum <"$all") || return
  known=$cell_folder/symbols/${known:0:20}
  ln -- "$known" "$attempt/symbols.txt" 2>/dev/null && return
  print_symbols <"$all" >"$attempt/symbols.txt" || return
  mkdir -p -- "${known%/*}" && ln -- "$attempt/symbols.txt" "$known" 2>/dev/null
  return 0
}
