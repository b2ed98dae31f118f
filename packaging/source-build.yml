# What `pip install` of the source needs, for a machine without root. The program keeps using these libraries.
name: plateau
channels: [conda-forge, nodefaults]
dependencies:
  - gxx_linux-64=13
  - sysroot_linux-64=2.28
  - cli11=2.4
  - eigen=3.4
  - fmt=10
  - libboost-headers=1.86
  - libsqlite=3
  - muparser=2.3
  - nlohmann_json=3.11
  - pip
  - pkg-config
  - simdjson=3
  - tomlplusplus=3
  - xxhash=0.8
  - zlib=1
