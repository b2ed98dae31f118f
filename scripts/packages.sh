# shellcheck shell=bash disable=SC2034
# The Debian packages that the project needs. Sourced by ./run and .ci/run.

BUILD_PACKAGES=(
    g++ make cmake ninja-build ccache pkg-config
    libboost-dev libcli11-dev libeigen3-dev libfmt-dev libmuparser-dev libsqlite3-dev libtomlplusplus-dev libxxhash-dev
    libsimdjson-dev nlohmann-json3-dev zlib1g-dev
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev libgl-dev fonts-dejavu-core
    libgtest-dev libgmock-dev librapidcheck-dev
    libopenblas0-serial
)
TEST_PACKAGES=(git python3 python3-numpy binutils poppler-utils)
# For the wheels and the bundle. Of qt6-base-dev they take only its copyright notice.
PORTABLE_PACKAGES=(cmake ninja-build ccache pkg-config dpkg-dev python3 python3-venv xz-utils fonts-dejavu-core qt6-base-dev)
PACKAGING_PACKAGES=(dpkg-dev file)
# The tests of ssh and Slurm skip without these. Only CI installs them, since they bring services.
SERVER_PACKAGES=(openssh-client openssh-server munge slurmctld slurmd slurm-client)
LINT_PACKAGES=(git clang-format clang-tidy shellcheck python3 python3-venv)

# Installs those of the named packages that are missing, and says which.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. If the build fails, it needs: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='<${db:Status-Status}>' "$package" 2>/dev/null) == *"<installed>"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 2
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
