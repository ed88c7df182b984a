# shellcheck shell=bash
# What all the scripts need: the cache, messages, and a safe way to share builds between checkouts.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/lemmascope"
mkdir -p "$cache/tools/bin"
export PATH="$cache/tools/bin:$PATH"

say() { printf '\n== %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2 && exit 1; }
have() { command -v "$1" >/dev/null; }

# is_at_least VERSION COMMAND...: whether the first version number that the command prints is new enough.
is_at_least() {
    local found
    found="$("${@:2}" 2>/dev/null | grep -Eo '[0-9]+(\.[0-9]+)+' | sed -n 1p)" || return 1
    [[ "$(printf '%s\n' "$1" "$found" | sort -V | sed -n 1p)" == "$1" ]]
}

# set_lock OPERATION: flock(2) on descriptor 9. macOS has Perl, and no flock command.
set_lock() {
    if have flock; then
        flock "--$1" 9
    else
        perl -e 'open my $lock, ">&=9" or die $!;
            flock $lock, { exclusive => 2, nonblock => 6, unlock => 8 }->{$ARGV[0]} or exit 1' "$1"
    fi
}

# Only one script at a time installs or builds in the cache.
lock_cache() {
    exec 9>"$cache/lock"
    set_lock nonblock || { say "Waiting for another script that uses $cache" && set_lock exclusive; }
    # A compiler daemon could inherit the descriptor and outlive the script.
    trap unlock_cache EXIT
}

unlock_cache() { set_lock unlock; }

# forget_other_sources NAME [CARGO OPTIONS...]
# Cargo knows a workspace crate by its relative path and judges it by file times, so in a shared
# target folder it would take another checkout's build for this one's. This drops the workspace's
# own crates unless they were built from these very files; their dependencies stay.
forget_other_sources() {
    local stamp="$CARGO_TARGET_DIR/$1.sources" sources
    sources="$(pwd -P && find Cargo.toml shared trainer web/{Cargo.toml,build.rs,src,ui} -type f -exec cksum {} + | sort)"
    if [[ ! -f "$stamp" || "$(<"$stamp")" != "$sources" ]]; then
        cargo clean --quiet --locked -p lemmascope -p lemmascope-web -p lemmascope-page -p trainer "${@:2}"
        mkdir -p "$CARGO_TARGET_DIR"
        printf '%s\n' "$sources" >"$stamp"
    fi
}
