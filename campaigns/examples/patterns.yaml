# The four built-in patterns, each swept from no non-determinism to all that it can have.
name: patterns
runs: 10
experiments:
  - pattern: message_race
    processes: [8, 16]
    iterations: 10
  - pattern: amg2013
    processes: 8
  - pattern: unstructured_mesh
    processes: 12
    grid: [3, 2, 2]
    topology_nondeterminism: [0, 0.5]
  - pattern: mcb_grid
    processes: 6
    interleaved: [true, false]
analysis:
  kernels: [wl-position-1, wl-logical_time-5]
