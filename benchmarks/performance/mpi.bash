# shellcheck shell=bash disable=SC2154 # The script that sources this sets the variables.
# What tracing and analysis add to MPI programs.

measure_campaign() {
  local pair cell events program
  cat >c.yaml <<<'{runs: 100, experiments: [{pattern: amg2013, processes: 16, iterations: 10, message_size: 1}]}'
  # The first launch on a machine compiles the tracer.
  timed warm-up "$reprise" run c.yaml -o warm --runs 1
  program=$(echo warm/store/builds/*/amg2013)
  for ((pair = 0; pair < pairs; pair++)); do
    # shellcheck disable=SC2016 # These are the options that Reprise gives mpirun.
    timed bare bash -ec 'for run in {1..100}; do
      mpirun --oversubscribe --mca mpi_yield_when_idle 1 --bind-to none -n 16 "$0" iterations=10 message_size=1 0 0.{1..9} 1
    done' "$program"
    rm -rf out
    timed ours "$reprise" run c.yaml -o out
    note analysis "$(stat -c %.9Y out/jobs/0001/analysis.0.end) - $(stat -c %.9Y out/jobs/0001/trace-1.1.end)"
  done
  cell=$(echo out/cells/*)
  events=$(grep -A1 '"totals"' out/results.json | tr -dc 0-9)
  row "AMG2013 campaign, command to report" "$(median ours) s" "bare loop $(median bare) s" "$(median_of ours / bare)" × '<=' 1.3
  row "its graph, kernel and plot stages" "$(median analysis) s" "the same" "$(median_of analysis / bare)" × '<=' 0.15
  row "its peak memory" "" "" "$(median ours.mb)" ' MB' '<=' 1000
  row "its disk use for each of $events events" "$(du -sm out | cut -f1) MB in all" "" "$(calculate "$(du -sB1 out | cut -f1) / $events")" ' bytes' '<=' 16
  row "its files for each run" "" "" "$(find "$cell/run-001" -type f | wc -l)" '' '<=' 8
}

# What ping_pong.c measured.
printed() {
  grep -h '^microseconds' "$@" | cut -d' ' -f2
}

measure_tracer() {
  local pair trips=1000000
  mpicc -O2 -g -fno-optimize-sibling-calls "$here/ping_pong.c" -o ping_pong
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf out ./*_trace
    timed time mpirun -n 2 ./ping_pong $trips
    note bare "$(printed output)"
    timed time "$reprise" run -o out --runs 1 -- mpirun -n 2 ./ping_pong $trips
    note ours "$(printed out/cells/*/run-001/stdout.log)"
    timed time mpirun -n 2 eztrace -t openmpi ./ping_pong $trips
    note eztrace "$(printed output)"
  done
  row "tracer's cost for each call, with call paths" "$(median ours) µs" "untraced $(median bare) µs" "$(median_of ours - bare)" ' µs' '<=' 0.25
  row "the same against EZTrace's" "" "EZTrace $(median eztrace) µs" "$(median_of ours - bare)" ' µs' '<=' "$(median_of eztrace - bare)"
}

measure_lammps() {
  local pair steps loop
  sed '/^run/d' /usr/share/lammps/examples/melt/in.melt >in.melt
  # shellcheck disable=SC2016 # It is a variable of LAMMPS.
  echo 'run ${steps}' >>in.melt
  timed time mpirun -n 2 lmp -in in.melt -var steps 1000
  loop=$(grep -oP 'Loop time of \K\S+' output)
  steps=$(awk "BEGIN { print int(12 / $loop) * 1000 + 1000 }")
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf out
    timed bare mpirun -n 2 lmp -in in.melt -var steps "$steps"
    timed time "$reprise" run -o out --runs 1 -- mpirun -n 2 lmp -in in.melt -var steps "$steps"
    note ours "$(grep -oP 'elapsed_us=\K.*' out/cells/*/run-001/run.txt) / 1e6"
  done
  row "a traced run of LAMMPS melt, 2 ranks" "$(median ours) s" "untraced $(median bare) s" "$(median_of ours / bare)" × '<=' 1.03
}
