root_prefix: /opt/conda
channels: [conda-forge]
always_yes: true
# Each of these would cost a request, or wait for an answer.
notify_outdated_conda: false
number_channel_notices: 0
report_errors: false
