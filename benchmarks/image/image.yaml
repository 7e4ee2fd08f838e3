# The one image of the speed benchmark: the default, with the server that SWE-ReX needs inside.
base: default
script: setup.sh
