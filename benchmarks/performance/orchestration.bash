# shellcheck shell=bash disable=SC2154 # The script that sources this sets the variables.
# What Reprise itself costs when the runs cost nothing.

write_trivial_campaign() {
  cat >c.yaml <<<"{runs: $1, experiments: [{command: [echo, '\${run}'], tracing: off}]}"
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
    rm -rf out made .snakemake loop
    # shellcheck disable=SC2016
    timed loop bash -ec 'mkdir loop; for run in {1..1000}; do /bin/echo $run >loop/$run.txt; done'
    timed snakemake snakemake --cores "$(nproc)" --quiet
    timed ours "$reprise" run c.yaml -o out
  done
  row "1,000 trivial runs, locally" "$(median ours) s" "Snakemake $(median snakemake) s; shell loop $(median loop) s" "$(median_of snakemake / ours)" '× faster' '>=' 5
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
