# shellcheck shell=bash
# Samples go into a file for each series, in the row's own folder.

calculate() {
  awk "BEGIN { printf \"%.${2:-3}g\", $1 }"
}

# usage: timed SERIES COMMAND...
# Notes the seconds, in SERIES.cpu those of all processors, and in SERIES.mb the peak of its largest process.
timed() {
  local peak processor began=$EPOCHREALTIME
  if ! /usr/bin/time -f '%M %U+%S' -o usage "${@:2}" >output 2>errors; then
    cat output errors >&2
    return 1
  fi
  note "$1" "$EPOCHREALTIME - $began"
  read -r peak processor <usage
  note "$1.mb" "$peak / 1024"
  note "$1.cpu" "$processor"
}

note() {
  echo "$(calculate "$2" 9)" "" >>"$1.samples"
}

median() {
  sort -g "$1.samples" | awk '{ v[NR] = $1 } END { printf "%.4g", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# usage: median_of SERIES OPERATOR SERIES    The median over the pairs, each of which ran side by side.
median_of() {
  paste "$1.samples" "$3.samples" | awk "{ print \$1 $2 \$2 }" >pairs.samples
  calculate "$(median pairs)"
}

# usage: row WHAT OURS BASELINE RESULT UNIT '<='|'>=' TARGET
row() {
  local met=no bound='at most'
  awk "BEGIN { exit !($4 $6 $7) }" && met=yes
  [[ $6 == '<=' ]] || bound='at least'
  echo "| $1 | $2 | $3 | $4$5 | $bound $7$5 | $met |"
}

# The time of the first line of a log that matches.
logged_at() {
  date -d "$(grep -m1 -- "$1" "$2" | cut -d' ' -f1)" +%s.%N
}
