# shellcheck shell=sh
# Sets $jdk to the folder of the JDK's programs.
if [ -n "${JAVA_HOME:-}" ] && [ -x "$JAVA_HOME/bin/javac" ]; then
  jdk=$JAVA_HOME/bin
elif command -v javac >/dev/null; then
  jdk=$(dirname "$(readlink -f "$(command -v javac)")")
else
  echo "warptune: building needs a JDK, 17 or later (Debian: apt install openjdk-17-jdk-headless)" >&2
  exit 3
fi
export jdk
