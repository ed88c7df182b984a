# shellcheck shell=bash
# Finds each tool, or installs it. Each `need_` function leaves its tool ready in this shell.
# shellcheck source=scripts/lib/common.sh
source scripts/lib/common.sh

readonly CONDA_RUST=1.96.0 TRUNK=0.21.14 OLDEST_NODE=20.19 WASM=wasm32-unknown-unknown

# Prints a conda client, downloading micromamba from its makers if the machine has none.
conda_client() {
    local client platform
    for client in micromamba mamba conda; do
        have "$client" && echo "$client" && return
    done
    case "$(uname -sm)" in
        "Linux x86_64") platform=linux-64 ;;
        "Linux aarch64") platform=linux-aarch64 ;;
        "Darwin x86_64") platform=osx-64 ;;
        "Darwin arm64") platform=osx-arm64 ;;
        *) die "no micromamba for $(uname -sm); on Windows, run this in WSL" ;;
    esac
    say "Downloading micromamba"
    curl --fail --silent --show-error --location --output "$cache/tools/micromamba.part" \
        "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" ||
        die "cannot download micromamba; install it, or conda, and run this again"
    chmod +x "$cache/tools/micromamba.part"
    mv "$cache/tools/micromamba.part" "$cache/tools/bin/micromamba"
    echo micromamba
}

# conda_install FOLDER PACKAGE...: adds conda-forge packages to an environment in the cache.
conda_install() {
    local client verb=create
    client="$(conda_client)" || return 1
    [[ -d "$cache/$1/conda-meta" ]] && verb=install
    say "Installing ${*:2} into $cache/$1"
    CONDA_PKGS_DIRS="$cache/conda-packages" "$client" "$verb" --yes --quiet --prefix "$cache/$1" \
        --override-channels --channel conda-forge "${@:2}"
}

# System packages are installed only as root, as in a container: the scripts never ask for sudo.
apt_install() {
    [[ "$(id -u)" == 0 ]] && have apt-get || return 1
    say "Installing $* with apt"
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

is_rust_new_enough() {
    is_at_least "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)" rustc --version
}

has_wasm_target() { [[ -d "$(rustc --print target-libdir --target "$WASM")" ]]; }

use_conda_rust() {
    [[ -d "$cache/conda/lib/rustlib/$WASM" ]] ||
        conda_install conda "rust=$CONDA_RUST" "rust-std-$WASM=$CONDA_RUST"
    export PATH="$cache/conda/bin:$PATH"
}

need_rust_with_linters() {
    if ! { is_rust_new_enough && cargo clippy --version && cargo fmt --version; } &>/dev/null; then
        use_conda_rust
    fi
}

need_rust_for_wasm() {
    if is_rust_new_enough; then
        has_wasm_target && return
        # Once conda-forge's toolchain is here, its builds are too, so rustup is not asked again.
        if [[ ! -d "$cache/conda/lib/rustlib/$WASM" ]] && have rustup; then
            rustup target add "$WASM" && has_wasm_target && return
            say "rustup cannot add $WASM, so conda-forge's toolchain builds the site"
        fi
    fi
    use_conda_rust
}

# cargo_install CRATE VERSION BINARY. These tools run for seconds, so they are not worth optimizing.
cargo_install() {
    say "Building $1 $2"
    env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false cargo install "$1" --version "$2" \
        --bin "$3" --locked --debug --force --root "$cache/tools"
}

need_trunk() {
    is_at_least "$TRUNK" trunk --version && return
    if is_at_least "$TRUNK" "$cache/conda/bin/trunk" --version || conda_install conda "trunk=$TRUNK"; then
        ln -sf "$cache/conda/bin/trunk" "$cache/tools/bin/trunk"
    else
        cargo_install trunk "$TRUNK" trunk
    fi
}

# The command must have exactly the version of the crate.
need_wasm_bindgen() {
    local version
    version="$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)"
    [[ "$(wasm-bindgen --version 2>/dev/null)" == "wasm-bindgen $version"* ]] ||
        cargo_install wasm-bindgen-cli "$version" wasm-bindgen
}

need_node_packages() {
    if ! { is_at_least "$OLDEST_NODE" node --version && have npm; }; then
        [[ -x "$cache/node/bin/node" ]] || conda_install node "nodejs>=22"
        export PATH="$cache/node/bin:$PATH"
    fi
    if ! cmp -s package-lock.json node_modules/.installed; then
        say "Installing the npm packages"
        npm ci --include=dev --no-audit --no-fund --loglevel=error
        cp package-lock.json node_modules/.installed
    fi
}

find_chromium() {
    local name
    for name in chromium chromium-browser google-chrome \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
        "$name" --version &>/dev/null && command -v "$name" && return
    done
    return 1
}

# Sets CHROMIUM to the browser's path, unless the user has.
need_chromium() {
    if [[ -z "${CHROMIUM:-}" ]] && ! CHROMIUM="$(find_chromium)"; then
        if ! { apt_install chromium && CHROMIUM="$(find_chromium)"; }; then
            export PLAYWRIGHT_BROWSERS_PATH="$cache/browsers"
            node_modules/.bin/playwright-core install --no-shell chromium ||
                die "cannot download Chromium; install it, or set CHROMIUM to its path"
            CHROMIUM="$(node -p 'require("playwright-core").chromium.executablePath()')"
        fi
    fi
    export CHROMIUM
}

find_lavapipe() { compgen -G "$1/share/vulkan/icd.d/lvp_icd*.json" | paste -sd: -; }

# Points Vulkan at lavapipe, a GPU in software, so that GPU tests do the same on every machine.
need_lavapipe() {
    # wgpu uses Metal on macOS.
    [[ "$(uname)" == Linux ]] || return 0
    find_lavapipe /usr >/dev/null || find_lavapipe "$cache/vulkan" >/dev/null ||
        apt_install mesa-vulkan-drivers libvulkan1 || conda_install vulkan mesa-lavapipe libvulkan-loader
    if ! VK_ICD_FILENAMES="$(find_lavapipe /usr)"; then
        VK_ICD_FILENAMES="$(find_lavapipe "$cache/vulkan")"
        # The loader alone goes on the library path: its neighbours would shadow the system's.
        mkdir -p "$cache/vulkan/loader"
        ln -sf ../lib/libvulkan.so.1 "$cache/vulkan/loader/"
        export LD_LIBRARY_PATH="$cache/vulkan/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    fi
    export VK_ICD_FILENAMES
}

# Builds the trainer and the speed example into target/binaries/.
build_release_binaries() {
    local -x CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$cache/native-target}"
    is_rust_new_enough || use_conda_rust
    say "Building the release binaries (the first build takes some minutes)"
    forget_other_sources release --release
    cargo build --locked --release --bin trainer --example speed
    # Another checkout may build in the cache while these are running.
    mkdir -p target/binaries/examples
    cp -f "$CARGO_TARGET_DIR/release/trainer" target/binaries/
    cp -f "$CARGO_TARGET_DIR/release/examples/speed" target/binaries/examples/
}

# Builds the site into dist/. This may switch the shell to conda-forge's toolchain.
build_site() {
    local profile
    need_rust_for_wasm
    need_trunk
    need_wasm_bindgen
    need_node_packages
    say "Building the site (the first build takes some minutes)"
    local -x CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$cache/wasm-target}"
    cargo fetch --locked --quiet
    for profile in wasm-cpu wasm-webgpu wasm-page; do
        forget_other_sources "$profile" --profile "$profile" --target "$WASM"
    done
    # Offline, trunk takes the tools found above and downloads none. It refuses NO_COLOR=1.
    env -u NO_COLOR ${NO_COLOR:+NO_COLOR=true} trunk build --offline --skip-version-check
}

# Gathers in web/dist/ what the npm package holds, from a site that is built.
stage_package() {
    rm -rf web/dist
    mkdir -p web/dist/{models,wasm}
    cp -R dist/api LICENSE-* web/dist/
    cp dist/wasm/{lemmascope-{cpu,webgpu}{.js,_bg.wasm},package.json} web/dist/wasm/
    cp dist/models/en.safetensors web/dist/models/
    node_modules/.bin/tsc --project web/tsconfig.json
}
