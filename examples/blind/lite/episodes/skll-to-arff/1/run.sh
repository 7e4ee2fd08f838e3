#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"
/workspace/venv/bin/skll_convert data/customers.csv customers.arff --id_col customer --label_col churned --arff_relation retention
# SKLL always declares the ID column numeric, but these IDs are text (c1000), which Weka would reject.
sed -i "s/^@attribute 'customer' numeric/@attribute 'customer' string/" customers.arff
