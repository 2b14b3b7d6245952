name: gpuconform
description: Certifies a renderer's CPU-to-GPU uploads on software drivers, and uploads the report.

# An empty input leaves the choice to gpuconform.toml, or to [tool.gpuconform] in pyproject.toml.
inputs:
  targets:
    description: The targets, one a line.
    default: ""
  command:
    description: A process that speaks the JSON Lines protocol, as a target.
    default: ""
  profiles:
    description: The profiles, one a line.
    default: ""
  spec:
    description: The version of the specification to judge by, such as "1.0".
    default: ""
  known-failures:
    description: The TOML file of known failures.
    default: ""
  shard:
    description: One part of the run, as I/N.
    default: ""
  arguments:
    description: More arguments, one a line, such as --seed=7.
    default: ""
  merge:
    description: A directory of downloaded reports, to merge instead of certifying.
    default: ""
  out:
    description: The directory for the reports.
    default: gpuconform-out
  artifact:
    description: The name of the uploaded report. If empty, nothing is uploaded.
    default: gpuconform-${{ github.job }}-${{ strategy.job-index }}
  python:
    description: The interpreter to install into. A Python target's own dependencies must be there too.
    default: python
  install-drivers:
    description: Whether to install the software drivers and browsers that are missing.
    default: "true"

runs:
  using: composite
  steps:
    - name: Run gpuconform
      shell: bash
      # With exec, the signal of a cancelled job reaches gpuconform, which then writes what it has.
      run: exec bash "$GITHUB_ACTION_PATH/tools/action.sh"
      env:
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PROFILES: ${{ inputs.profiles }}
        INPUT_SPEC: ${{ inputs.spec }}
        INPUT_KNOWN_FAILURES: ${{ inputs.known-failures }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_INSTALL_DRIVERS: ${{ inputs.install-drivers }}
    - name: Upload the report
      if: always() && inputs.artifact != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        overwrite: true
