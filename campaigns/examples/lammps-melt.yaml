# LAMMPS, unchanged. On Debian: apt install lammps lammps-examples
name: lammps-melt
runs: 5
experiments:
  - name: melt
    command: [lmp, -in, in.melt]
    inputs: [/usr/share/lammps/examples/melt/in.melt]
    processes: 4
    timeout: 5m
    expect: deterministic
