#!/bin/sh
# Lends one GPU to a coordinator until there has been no job for five minutes.
#   sbatch --array=1-8 worker.sbatch --server https://HOST:7070 --token-file ~/.warptune-token
# The arguments go to `warptune worker`. WARPTUNE names the program if it is not on the PATH.
#SBATCH --job-name=warptune
#SBATCH --nodes=1
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=4:00:00
#SBATCH --signal=B:TERM@60
set -eu

# With B:, Slurm signals only this process before the time limit, so the worker has to become it.
exec "${WARPTUNE:-warptune}" worker --idle-exit "${IDLE_EXIT:-5m}" "$@"
