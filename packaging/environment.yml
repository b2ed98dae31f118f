# The compiler and libraries of the portable build. A library may need no more than glibc 2.28 and the libstdc++ of
# GCC 8; auditwheel checks that. Those that conda-forge cannot give so are in sources/.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx_linux-64=13
  - sysroot_linux-64=2.28
  - cli11=2.4
  - eigen=3.4
  - libboost-headers=1.86
  - libgl-devel
  - libsqlite=3.50 # Later builds bring 40 MB of ICU.
  - nlohmann_json=3.11
  - rapidcheck
  - tomlplusplus=3
  - xxhash=0.8
  - zlib=1
  # To compile against, and for the C libraries below Qt. requirements.txt has the same release to run with.
  - qt6-main=6.8.3
