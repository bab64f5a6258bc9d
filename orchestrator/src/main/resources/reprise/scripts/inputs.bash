# shellcheck shell=bash disable=SC2034 # The runner's parts read these.
# All that the runner is told, with the values that stand where a task list is silent. TaskList.java
# writes that list. Paths are absolute, or start at the results directory. A flag is "yes" or empty.

# The job.
launch=0 elements=0
retry_before=0  # attempts that failed in earlier launches are tried again
time_limit=0    # in seconds; 0 for none
lanes=1         # how many runs go side by side
shares_machine= # no scheduler has allocated anything

# usage: exec_task OPTION...    Becomes Reprise's hidden command, which needs Java.
exec_task() { exit 1; }

# Each cell_FINGERPRINT function of the list starts with this.
forget_cell() {
  cell_id='' cell_folder='' planned_runs=0 timeout_ms=0
  processes=0 # 0 leaves the number to a script
  retried=()  # the failed attempts whose cause has been mended

  # What to run. The cell's describe_run sets the last two for each run.
  own_program=''  # the program's path from the run's folder, if the run has a copy of it
  name_on_path='' # or else its name, if PATH has led to it
  script='' linkage='' run_command=() run_environment=()

  # How to start it.
  launcher=() launcher_name='' launcher_defaults=() launcher_sets_folder='' container=()

  # The run's files; reads.bash uses them.
  folder='' is_frozen='' packed_files='' inputs='' large_inputs='' stdin=''
  link_names=() link_targets=()

  # What records its reads.
  recorder='' rank_recorder='' giver='' sealer='' relay='' changed_variables=()

  # What observes it. Each rank expands the first two itself.
  node_trace_dir='' tool_words='' tracer='' tracer_settings=() success='' keep=all outputs=()

  # What must be as it was at the launch; verify.bash checks it.
  verified_files=() verified_digests=() environment_names=() environment_digest='' environment_salt=''

  # Set only for a follow-up run or a replay; follow_up.bash reads them from its request.
  follow_up='' plan='' holds='' recorded_folder='' debugged_rank=''
}

forget_cell
