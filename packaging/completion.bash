# Bash completion for collsim. It asks the program, so it knows every option and algorithm.

_collsim_words() {
  local program=$1 command=${COMP_WORDS[1]} current=$2 previous=$3
  if ((COMP_CWORD == 1)); then
    "$program" --help | awk '/^  [a-z]/ { print $1 }'
    return
  fi
  case $previous in
    --algorithm) "$program" list "${COMP_WORDS[2]}" --format csv | tail -n +2 | cut -d, -f2 ;;
    --allocation) echo compact scattered ;;
    --engine) if [[ $command == check ]]; then echo symbolic smpi; else echo smpi flow loggp; fi ;;
    --format) echo table csv json ;;
    --library | --to) echo openmpi-4.1 openmpi-5.0 openmpi-6.0 mpich-4.{0,1,2,3} mpich-5.0 ucc-1.8 ;;
    --placement) echo block cyclic ;;
    --platform)
      basename -s .xml "$(dirname "$(realpath "$(command -v "$program")")")"/data/platforms/*.xml
      compgen -f -- "$current"
      ;;
    --routing) echo static adaptive ;;
    --type) echo char short int long float double ;;
    *)
      if [[ $current == -* ]]; then
        "$program" "$command" --help | grep -oE '^  (-., )?--[a-z-]+' | grep -oE -- '--.*'
      elif [[ $previous != -* ]] && "$program" "$command" --help | grep -q '^  collsim.*COLLECTIVE'; then
        "$program" list --format csv | tail -n +2 | cut -d, -f1 | uniq
      fi
      ;;
  esac
}

_collsim() {
  mapfile -t COMPREPLY < <(compgen -W "$(_collsim_words "$@" 2>/dev/null | grep -v '[$`]')" -- "$2")
}

complete -o default -F _collsim collsim
