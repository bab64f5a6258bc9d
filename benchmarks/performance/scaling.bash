# shellcheck shell=bash disable=SC2154 # The script that sources this sets the variables.
# How the analysis grows, on generated traces in which every run differs from every other.

# usage: analyse_generated NAME RUNS RANKS EVENTS_IN_A_RUN
analyse_generated() {
  local pair
  rm -rf runs
  ./generate_traces runs "${@:2}"
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf out
    REPRISE_JAVA_OPTIONS=-Xmx2g timed "$1" "$reprise" analyze runs -o out --verbose
    note "$1.graph" "$(logged_at ' kernel ' errors) - $(logged_at ' graph ' errors)"
    note "$1.kernel" "$(logged_at ' plot' errors) - $(logged_at ' kernel ' errors)"
  done
}

# usage: growth NAME WHAT TIMES_THE_EVENTS TIMES_THE_RUNS    A quarter is allowed for noise.
growth() {
  local stage limit=$3
  for stage in graph kernel; do
    row "$stage stage, $2" "$(median "$1.$stage") s" "usual size $(median "usual.$stage") s" "$(median_of "$1.$stage" / "usual.$stage")" × '<=' "$(calculate "$limit * 1.25")"
    limit=$(($3 * $4))
  done
}

measure_scaling() {
  cc -O2 "$here/generate_traces.c" "$project/tracer/checksum.c" -o generate_traces
  analyse_generated usual 100 16 100000
  analyse_generated runs 1000 16 100000
  growth runs "10 times the runs" 10 10
  analyse_generated events 100 16 1000000
  growth events "10 times the events in a run" 10 1
  analyse_generated ranks 100 2048 1000000
  growth ranks "10 times the events on 2,048 ranks" 10 1
  cat {runs,events,ranks}.mb.samples | sort -g | tail -n 1 >most.samples
  # One that ran out of memory would have ended the benchmark.
  echo "| those three, each 100 million events | $(median most) MB at the peak | | they finish | a heap of 2 GB | yes |"
}
