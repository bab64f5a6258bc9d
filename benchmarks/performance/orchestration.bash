# shellcheck shell=bash disable=SC2154 # The script that sources this sets the variables.
# What Reprise itself costs when the runs cost nothing.

write_trivial_campaign() {
  cat >c.yaml <<<"{runs: $1, experiments: [{command: [echo, '\${run}'], tracing: off}]}"
}

measure_trivial() {
  local pair
  write_trivial_campaign 2
  timed warm-up "$reprise" run c.yaml -o warm
  timed warm-up "$previous" run c.yaml -o warm-previous
  for ((pair = 0; pair < 5 * pairs; pair++)); do
    rm -rf out previous
    timed ours "$reprise" run c.yaml -o out
    timed previous "$previous" run c.yaml -o previous
  done
  row "a trivial two-run campaign" "$(median ours) s, $(median ours.cpu) on processors" \
    "0.2.0 $(median previous) s, $(median previous.cpu) on processors" "$(median_of ours / previous)" × '<=' 1
  row "its results directory" "" "" "$(calculate "$(bytes_in out) / 1e6")" ' MB' '<=' 1
}

# With a set-up, the runner has a JVM of its own, as on a cluster. The last run looks at it.
measure_runner() {
  local run
  echo "{scheduler: local, setup: 'true'}" >site.yaml
  cat >c.yaml <<'END'
experiments:
  - runs: 20
    processes: 2
    follow_ups: 0
    script: |
      $REPRISE_LAUNCH ./pause $((run == 20 ? 20 : 0)) &
      if ((run == 20)); then
        read -ra keeper </proc/$PPID/stat
        sleep 2; cat /proc/${keeper[3]}/stat >before
        sleep 15; cat /proc/${keeper[3]}/stat >after
        grep VmHWM /proc/${keeper[3]}/status >peak
      fi
      wait
END
  mpicc -x c -o pause - <<<'#include <mpi.h>
    #include <stdlib.h>
    #include <unistd.h>
    int main(int n, char **words) { MPI_Init(&n, &words); sleep(atoi(words[1])); return MPI_Finalize(); }'
  timed ours "$reprise" run c.yaml -o out --site site.yaml
  run=$(echo out/cells/*/run-020/work)
  row "the runner's peak memory" "" "" "$(awk '{ print $2 * 1024 / 1e6 }' "$run/peak")" ' MB' '<=' 100
  row "its share of a processor during a run" "" "" \
    "$(awk '{ ticks = $14 + $15 - ticks } END { print ticks / 15 }' "$run/before" "$run/after")" '%' '<=' 1
}

# Each run keeps one processor busy for a second.
measure_parallel() {
  local pair
  cc -x c -o busy - <<<'#include <time.h>
    int main(void) { while (clock() < CLOCKS_PER_SEC) {} }'
  echo '{runs: 200, experiments: [{command: ./busy, tracing: off}]}' >c.yaml
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf one two
    timed one "$reprise" run c.yaml -o one
    timed two "$reprise" run c.yaml -o two --parallel 2
  done
  row "200 one-second runs with \`--parallel 2\`" "$(median two) s" "one at a time $(median one) s" "$(median_of two / one)" × '<=' 0.55
}

measure_serial() {
  local pair
  write_trivial_campaign 1000
  cat >Snakefile <<'END'
rule all:
    input: expand("made/{run}.txt", run=range(1000))
rule one:
    output: "made/{run}.txt"
    shell: "/bin/echo {wildcards.run} >{output}"
END
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf out previous made .snakemake loop
    # shellcheck disable=SC2016
    timed loop bash -ec 'mkdir loop; for run in {1..1000}; do /bin/echo $run >loop/$run.txt; done'
    timed snakemake snakemake --cores "$(nproc)" --quiet
    timed ours "$reprise" run c.yaml -o out --parallel "$(nproc)"
    timed previous "$previous" run c.yaml -o previous --parallel "$(nproc)"
  done
  row "1,000 trivial runs on all cores" "$(median ours) s" "Snakemake $(median snakemake) s; 0.2.0 $(median previous) s; shell loop $(median loop) s" \
    "$(median_of snakemake / ours)" '× faster' '>=' 10
}

sandbox() {
  "$project/cli/src/test/resources/slurm-sandbox" "$1" "$scratch/cluster"
}

stop_slurm() {
  [[ ! -d $scratch/cluster ]] || sandbox stop >&2
  rm -rf -- "${scratch:?}/cluster"
}

measure_slurm() {
  local pair
  write_trivial_campaign 1000
  sandbox start >&2
  for ((pair = 0; pair < pairs; pair++)); do
    rm -rf out made
    # shellcheck disable=SC2016
    timed sbatch bash -ec 'mkdir made
      for run in {1..1000}; do sbatch -o made/$run.txt --wrap "/bin/echo $run"; done
      while [[ -n $(squeue -h -o %i | head -n 1) ]]; do sleep 1; done'
    timed ours "$reprise" run c.yaml -o out --scheduler slurm --wait
  done
  stop_slurm
  row "1,000 trivial runs on Slurm, command to report" "$(median ours) s" "one sbatch each $(median sbatch) s" "$(median_of sbatch / ours)" '× faster' '>=' 2
}

# The runs are copies of one real run.
measure_large() {
  local pair command
  write_trivial_campaign 1
  timed time "$reprise" run c.yaml -o out
  (
    cd out/cells/* || exit
    seq -f run-%03g 2 100000 | xargs mkdir
    seq -f run-%03g/run.txt 2 100000 | xargs -n 500 bash -c 'tee "$@" <run-001/run.txt >/dev/null' tee
  )
  write_trivial_campaign 100000
  timed time "$reprise" run c.yaml -o out
  for ((pair = 0; pair < pairs; pair++)); do
    timed plan "$reprise" plan c.yaml -o out
    timed status "$reprise" status out
    timed resume "$reprise" resume out
  done
  for command in plan:3 status:3 resume:5; do
    row "\`${command%:*}\` with 100,000 runs done" "" "" "$(median "${command%:*}")" ' s' '<=' "${command#*:}"
  done
  cat {plan,status,resume}.mb.samples | sort -g | tail -n 1 >most.samples
  row "their peak memory" "" "" "$(median most)" ' MB' '<=' 256
}

measure_start() {
  local pair
  cat >Empty.java <<<'public class Empty { public static void main(String[] arguments) {} }'
  javac Empty.java
  for ((pair = 0; pair < 5 * pairs; pair++)); do
    timed empty java -cp . Empty
    timed ours "$reprise" --help
  done
  row "\`reprise --help\`" "$(median ours) s" "empty Java program $(median empty) s" "$(median_of ours - empty)" ' s more' '<=' 0.3
}
