# shellcheck shell=bash disable=SC2154 # The runner's parts share their variables.
# What the runner has to know of the allocation that it runs in, whoever has asked for that.

# Prints lines of a host and some of its slots.
print_allocated_slots() {
  local hosts nodes cores
  if [[ -n ${LSB_MCPU_HOSTS-} ]]; then
    read -ra hosts <<<"$LSB_MCPU_HOSTS"
    printf '%s %s\n' "${hosts[@]}"
  elif [[ -r ${PBS_NODEFILE-} ]]; then
    mapfile -t hosts <"$PBS_NODEFILE"
    printf '%s 1\n' "${hosts[@]}"
  elif [[ -n ${REPRISE_FLUX_ELEMENT-} ]]; then
    read -r nodes cores < <(flux resource list --states=all --no-header --format='{nnodes} {ncores}')
    read -ra hosts < <(flux hostlist --expand instance)
    printf "%s $(((cores - 1) / nodes + 1))\n" "${hosts[@]}"
  fi
}

# An mpirun that was built without this scheduler would use this host alone. A hostfile of the
# user's wins.
name_hosts() {
  local -A slots=()
  local host count hosts=() file=${tasks%.tasks}.$element.hosts
  [[ -n ${LSB_MCPU_HOSTS-}${PBS_NODEFILE-}${REPRISE_FLUX_ELEMENT-} ]] || return 0
  while read -r host count; do
    [[ -n ${slots[$host]-} ]] || hosts+=("$host")
    slots[$host]=$((${slots[$host]-0} + count))
  done < <(print_allocated_slots)
  for host in "${hosts[@]}"; do echo "$host slots=${slots[$host]}"; done >"$file" || return 0
  # Open MPI would split the directory's own path at its commas.
  file=/proc/$$/cwd/$file
  export OMPI_MCA_orte_default_hostfile=${OMPI_MCA_orte_default_hostfile-$file}
  export PRTE_MCA_prte_default_hostfile=${PRTE_MCA_prte_default_hostfile-$file}
  # Hydra can ask all the others.
  [[ -n ${REPRISE_FLUX_ELEMENT-} ]] || return 0
  for host in "${hosts[@]}"; do echo "$host:${slots[$host]}"; done >"$file.hydra"
  export HYDRA_HOST_FILE=${HYDRA_HOST_FILE-$file.hydra}
}

# usage: end_flux_job [EXIT_CODE]
# A `flux run` that is ended leaves its ranks running, as a job of their own.
end_flux_job() {
  local job
  [[ -n $attempt && -e $attempt/flux-job ]] && read -r job <"$attempt/flux-job" || return 0
  rm -f -- "$attempt/flux-job"
  [[ ${1-} == 0 ]] || { flux cancel "$job" && flux job wait-event --timeout=15s "$job" clean; }
} >/dev/null 2>&1

known_preemption=None

# With a GraceTime, Slurm signals only the job's steps (slurm.conf(5)). A program may answer that by
# saving its state and exiting with 0, so finished runs are asked about too.
was_preempted() {
  local job=${SLURM_JOB_ID-}
  [[ -n $job && ($outcome != finished || -e $attempt/rank-started) ]] || return
  [[ -z ${SLURM_ARRAY_TASK_ID-} ]] || job=${SLURM_ARRAY_JOB_ID-}_$SLURM_ARRAY_TASK_ID
  [[ $(SLURM_TIME_FORMAT=standard scontrol show job "$job" 2>/dev/null) =~ [[:space:]]PreemptTime=([^[:space:]]+) ]] &&
    [[ ${BASH_REMATCH[1]} != "$known_preemption" ]] &&
    known_preemption=${BASH_REMATCH[1]}
}
