# shellcheck shell=bash
# Shared by the scripts in this folder, which source it from the top of the checkout.

# What it takes to build truestack with its libdw and libunwind adapters, on Debian 12 and 13.
build_packages=(
    gcc libc6-dev binutils cmake ninja-build pkgconf
    libunicorn-dev libcapstone-dev libyaml-dev libjansson-dev libelf-dev zlib1g-dev libzstd-dev
    libiberty-dev libdw-dev libunwind-dev liblzma-dev
)

# The bundled scenarios have `asm` for each architecture.
assembler_packages=(binutils-{x86-64,aarch64,sparc64,riscv64}-linux-gnu binutils-arm-linux-gnueabihf)

jobs=$(nproc)

step() {
    printf '\n== %s\n' "$*"
}

die() {
    printf '%s: error: %s\n' "$0" "$*" >&2
    exit 2
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Installs those of the build's packages, and of the arguments, that are absent.
install_packages() {
    local wanted=("${build_packages[@]}" "${assembler_packages[@]}" "$@") missing=() as_root=() package
    if ! command -v apt-get >/dev/null; then
        step "There is no apt-get here, so nothing will be installed"
        echo "Going on, which needs the equivalents of these Debian packages: ${wanted[*]}"
        return
    fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    step "Installing Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            die "there is no sudo; as root, run: apt-get update && apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# Usage: unpack_packages FOLDER PACKAGE...    For those that conflict with installed ones.
unpack_packages() {
    local package
    mkdir -p "$1/debs"
    (cd "$1/debs" && apt-get download -qq "${@:2}")
    for package in "$1"/debs/*.deb; do
        dpkg-deb --extract "$package" "$1"
    done
}

# Usage: configure FOLDER [OPTION]...
configure() {
    # Unlike -G, the variable leaves an existing tree with the generator that it has.
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S . -B "$@"
}

# Usage: build FOLDER [OPTION]...
build() {
    cmake --build "$@" --parallel "$jobs"
}

# Usage: unpack_foreign_packages ARCH[/SUITE] FOLDER PACKAGE...
# The system's own lists stay as they are. Another SUITE of Debian comes from the system's mirror.
unpack_foreign_packages() {
    local lists mirror arch=${1%/*}
    mkdir -p "$2/lists/partial"
    lists=$(realpath "$2/lists")
    cat >"$lists.conf" <<EOF
APT::Architecture "$arch";
APT::Architectures "$arch";
Dir::State::Lists "$lists";
Dir::State::status "/dev/null";
Dir::Cache "$lists";
EOF
    if [[ $1 == */* ]]; then
        # shellcheck disable=SC2016 # apt fills in the field.
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror ${1#*/} main" \
            >"$lists.list"
        echo "Dir::Etc::SourceList \"$lists.list\"; Dir::Etc::SourceParts \"/dev/null\";" >>"$lists.conf"
    fi
    APT_CONFIG=$lists.conf apt-get update -qq
    APT_CONFIG=$lists.conf unpack_packages "${@:2}"
    rm -rf "$lists" "$lists".{conf,list}
}
