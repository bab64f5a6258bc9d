# shellcheck shell=bash disable=SC2154 # The script that sources this sets the variables.
# What tracing and analysis add to MPI programs.

seconds_of_analysis() {
  echo "$(stat -c %.9Y "$1/jobs/0001/analysis.0.end") - $(stat -c %.9Y "$1/jobs/0001/trace-1.1.end")"
}

# A file that is linked from elsewhere takes no room of its own.
bytes_in() {
  du -sB1 "$1" | awk -v linked="$(find "$1/store/tools" -type f -links +1 -printf %s)" '{ print $1 - linked }'
}

measure_campaign() {
  local pair cell events program
  cat >c.yaml <<<'{runs: 100, experiments: [{pattern: amg2013, processes: 16, iterations: 10, message_size: 1}]}'
  # The first launch on a machine compiles the tracer.
  timed warm-up "$reprise" run c.yaml -o warm --runs 1
  timed warm-up "$old" run c.yaml -o old-warm --runs 1
  program=$(echo warm/store/builds/*/amg2013)
  for ((pair = 0; pair < pairs; pair++)); do
    # shellcheck disable=SC2016 # These are the options that Reprise gives mpirun.
    timed bare bash -ec 'for run in {1..100}; do
      mpirun --oversubscribe --mca mpi_yield_when_idle 1 --bind-to none -n 16 "$0" iterations=10 message_size=1 0 0.{1..9} 1
    done' "$program"
    rm -rf out old
    timed ours "$reprise" run c.yaml -o out
    note analysis "$(seconds_of_analysis out)"
    timed old "$old" run c.yaml -o old
    note old.analysis "$(seconds_of_analysis old)"
  done
  cell=$(echo out/cells/*)
  events=$(grep -A1 '"totals"' out/results.json | tr -dc 0-9)
  row "AMG2013 campaign, command to report" "$(median ours) s" "bare loop $(median bare) s; 0.1.0 $(median old) s" "$(median_of ours / bare)" × '<=' 1.15
  row "its analysis" "$(median analysis) s" "0.1.0 $(median old.analysis) s" "$(median_of analysis / old.analysis)" × '<=' 0.5
  row "its peak memory" "" "0.1.0 $(median old.mb) MB" "$(median ours.mb)" ' MB' '<=' 1000
  row "its disk use for each of $events events" "" "0.1.0 $(calculate "$(bytes_in old) / $events") bytes" "$(calculate "$(bytes_in out) / $events")" ' bytes' '<=' 5
  row "its files for each run" "" "" "$(find "$cell/run-001" -type f | wc -l)" '' '<=' 8
}

# What ping_pong.c measured.
printed() {
  grep -h '^microseconds' "$@" | cut -d' ' -f2
}

measure_tracer() {
  local pair release trips=1000000
  mpicc -O2 -g -fno-optimize-sibling-calls "$here/ping_pong.c" -o ping_pong
  for ((pair = 0; pair < 3 * pairs; pair++)); do
    rm -rf ours old ./*_trace
    timed time mpirun -n 2 ./ping_pong $trips
    note bare "$(printed output)"
    for release in ours:"$reprise" old:"$old"; do
      timed time "${release#*:}" run -o "${release%%:*}" --runs 1 -- mpirun -n 2 ./ping_pong $trips
      note "${release%%:*}" "$(printed "${release%%:*}"/cells/*/run-001/stdout.log)"
    done
    timed time mpirun -n 2 eztrace -t openmpi ./ping_pong $trips
    note eztrace "$(printed output)"
  done
  row "a traced call, with its path and digest, over the untraced $(median bare) µs" "$(median_of ours - bare) µs" \
    "0.1.0 $(median_of old - bare) µs; EZTrace $(median_of eztrace - bare) µs" \
    "$(calculate "$(median_of ours - bare) / $(median_of old - bare)")" × '<=' 0.8
}

measure_digests() {
  local pair speeds
  cc -O2 "$here/digest_speed.c" "$project/tracer/crc32c.c" -o digest_speed
  for ((pair = 0; pair < pairs; pair++)); do
    speeds=$(./digest_speed)
    note ours "${speeds% *}"
    note copy "${speeds#* }"
  done
  row "the digest of a 1 MiB message" "$(median ours) GB/s" "memcpy $(median copy) GB/s" "$(median ours)" ' GB/s' '>=' 10
}

# Each rank has a core, since ranks that wait for one would time the kernel's scheduler.
measure_replay() {
  local pair
  cat >c.yaml <<<'{runs: 1, experiments: [{pattern: amg2013, processes: 2, iterations: 20000, nondeterminism: 1}]}'
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf out
    timed time "$reprise" run c.yaml -o out
    note traced "$(elapsed)"
    timed time "$reprise" replay out --run 1
    note ours "$(grep -ohP 'elapsed_us=\K.*' out/cells/*/replays/*/follow-ups/replay/run.txt) / 1e6"
  done
  row "a replay of AMG2013 on 2 ranks" "$(median ours) s" "traced $(median traced) s" "$(median_of ours / traced)" × '<=' 1.1
}

# Writes in.melt, and sets steps to as many as take a little over 12 s.
prepare_lammps() {
  local loop
  sed '/^run/d' /usr/share/lammps/examples/melt/in.melt >in.melt
  # shellcheck disable=SC2016 # It is a variable of LAMMPS.
  echo 'run ${steps}' >>in.melt
  timed time mpirun -n 2 lmp -in in.melt -var steps 1000
  loop=$(grep -oP 'Loop time of \K\S+' output)
  steps=$(awk "BEGIN { print int(12 / $loop) * 1000 + 1000 }")
}

# The seconds of the one run in the results directory.
elapsed() {
  echo "$(grep -oP 'elapsed_us=\K.*' out/cells/*/run-001/run.txt) / 1e6"
}

measure_lammps() {
  local pair steps
  prepare_lammps
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf out
    timed bare mpirun -n 2 lmp -in in.melt -var steps "$steps"
    timed time "$reprise" run -o out --runs 1 --set follow_ups=0 -- mpirun -n 2 lmp -in in.melt -var steps "$steps"
    note ours "$(elapsed)"
  done
  row "a traced run of LAMMPS melt, 2 ranks" "$(median ours) s" "untraced $(median bare) s" "$(median_of ours / bare)" × '<=' 1.05
}

# LAMMPS opens no file between its steps, so a run of none shows the cost without a long run's noise.
measure_reads() {
  local pair steps
  prepare_lammps
  timed long mpirun -n 2 lmp -in in.melt -var steps "$steps"
  for ((pair = 0; pair < 5 * pairs; pair++)); do
    rm -rf out
    timed bare mpirun -n 2 lmp -in in.melt -var steps 0
    timed time "$reprise" run -o out --runs 1 --set tracing=off -- mpirun -n 2 lmp -in in.melt -var steps 0
    note ours "$(elapsed)"
  done
  row "recording the reads of LAMMPS, as a share of a run of $(median long) s" "$(median ours) s for no steps" \
    "unrecorded $(median bare) s" "$(calculate "100 * $(median_of ours - bare) / $(median long)")" % '<=' 1
}

# The noise of a long run is larger than this cost, so it is put together from that of one reading,
# LAMMPS's number of readings, and all that tracing and recording add to a run of no steps.
measure_factors() {
  local pair steps readings
  prepare_lammps
  mpicc -O2 -x c -o read_clock - <<<'#include <mpi.h>
    #include <stdio.h>
    #include <time.h>
    int main(int argc, char **argv) {
      struct timespec now;
      MPI_Init(&argc, &argv);
      double began = MPI_Wtime();
      for (int i = 0; i < 10000000; i++) clock_gettime(CLOCK_MONOTONIC, &now);
      printf("%f\n", (MPI_Wtime() - began) * 100);
      return MPI_Finalize();
    }'
  cc -O2 -shared -fPIC -x c -o count.so - -ldl <<<'#define _GNU_SOURCE
    #include <dlfcn.h>
    #include <stdio.h>
    #include <time.h>
    static long readings;
    int clock_gettime(clockid_t clock, struct timespec *now) {
      readings++;
      return ((int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime"))(clock, now);
    }
    __attribute__((destructor)) static void tell(void) { fprintf(stderr, "readings %ld\n", readings); }'
  timed counted mpirun -n 2 env LD_PRELOAD="$PWD/count.so" lmp -in in.melt -var steps "$steps"
  readings=$(grep -oP '^readings \K.*' errors | sort -n | tail -n 1)
  timed long mpirun -n 2 lmp -in in.melt -var steps "$steps"
  for ((pair = 0; pair < 5 * pairs; pair++)); do
    rm -rf out
    note bare-reading "$(mpirun -n 1 ./read_clock)"
    timed time "$reprise" run -o out --runs 1 --set follow_ups=0 -- mpirun -n 1 ./read_clock
    note reading "$(<"$(echo out/cells/*/run-001/stdout.log)")"
    rm -rf out
    timed bare mpirun -n 2 lmp -in in.melt -var steps 0
    timed time "$reprise" run -o out --runs 1 --set follow_ups=0 -- mpirun -n 2 lmp -in in.melt -var steps 0
    note ours "$(elapsed)"
  done
  row "recording the factors of LAMMPS, $readings readings a rank, as a share of a run of $(median long) s" \
    "$(median reading) ns a reading, $(median ours) s for no steps" \
    "unrecorded $(median bare-reading) ns, $(median bare) s" \
    "$(calculate "100 * ($readings * $(median_of reading - bare-reading) / 1e9 + $(median_of ours - bare)) / $(median long)")" % '<=' 1
}
