# Two of the built-in patterns. Each run sweeps the share of receives that take any sender.
name: quickstart
runs: 10
experiments:
  - name: race
    pattern: message_race
    processes: 8
    iterations: 10
    nondeterminism: {from: 0, to: 1, step: 0.2}
  - name: control             # every receive names its sender, so all runs must be alike
    pattern: amg2013
    processes: 4
    nondeterminism: 0
    expect: deterministic
