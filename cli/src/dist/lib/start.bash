# shellcheck shell=bash
# Starts the jar, for the launchers of the distribution and of a checkout.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null; then
  echo "reprise: $java was not found; install Java 17 or later, or set JAVA_HOME" >&2
  exit 2
fi

# usage: start_reprise HOME JAR ANALYSIS_OPTIONS [ARGUMENT...]
start_reprise() {
  # Most commands are brief and run on a shared login node, so they get little memory and compiling.
  local options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms32m -Xmn16m)
  case ${4-} in
    analyze | export) options=("@$3") ;;
  esac
  local own_options
  read -ra own_options <<<"${REPRISE_JAVA_OPTIONS-}"
  # Java reads arguments and file names in the locale's encoding. Programs get the user's own back.
  if [[ $(locale charmap 2>/dev/null) != UTF-8 ]]; then
    export REPRISE_USER_LC_ALL=${LC_ALL-} LC_ALL=C.UTF-8
  fi
  exec "$java" "${options[@]}" "${own_options[@]}" -XX:-UsePerfData "-Dreprise.home=$1" -jar "$2" "${@:4}"
}
