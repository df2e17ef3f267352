#!/usr/bin/env bash
# Runs the database tests on Spark, in local mode on loopback. Run it from the
# project's root, with ergodic installed:
#
#   tools/spark.sh FOLDER
#
# The first run fills FOLDER with the Spark runtime, from conda-forge's pyspark
# (about 350 MB), and with sparklyr, from CRAN. It needs micromamba, Java 17,
# and the R packages httr and xml2, which build on system libraries.
set -euo pipefail

if [ $# != 1 ]; then
  echo "Usage: tools/spark.sh FOLDER" >&2
  exit 1
fi
if ! command -v micromamba >/dev/null || ! command -v java >/dev/null ||
  ! Rscript -e 'library(httr); library(xml2)' 2>/dev/null; then
  echo "This needs micromamba, Java 17, and the R packages httr and xml2." >&2
  echo "On Debian 12, all but micromamba come with:" >&2
  echo "  apt-get install default-jre-headless r-cran-httr r-cran-xml2" >&2
  exit 1
fi
mkdir -p "$1/rlib"
folder=$(cd "$1" && pwd)

# Only the jars and their launchers are used, so Python is left out.
if [ ! -d "$folder/spark" ]; then
  micromamba create -y -q -p "$folder/spark" --override-channels -c conda-forge \
    --no-deps pyspark=3.5
fi
launcher=$(find "$folder/spark" -path '*/pyspark/bin/spark-submit' -print -quit)
export SPARK_HOME=${launcher%/bin/spark-submit}
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
export R_LIBS=$folder/rlib${R_LIBS:+:$R_LIBS}

Rscript -e 'if (!requireNamespace("sparklyr", quietly = TRUE)) {
  install.packages("sparklyr", .libPaths()[1L])
  loadNamespace("sparklyr")
}'
exec Rscript tools/engines/run.R tools/engines/test-spark.R
