#include "core/worker/machine_code.h"

#include "core/support/hash.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <elf.h>
#include <optional>

namespace plateau {
namespace {

template <typename Header>
std::optional<Header> elfHeaderAt(std::string_view file, std::uint64_t offset) {
    if (offset > file.size() || file.size() - offset < sizeof(Header))
        return std::nullopt;
    Header header{};
    std::memcpy(&header, file.data() + offset, sizeof header);
    return header;
}

std::string_view sectionBytes(std::string_view file, const Elf64_Shdr& section) {
    return section.sh_type == SHT_NOBITS || section.sh_offset > file.size()
               ? ""
               : file.substr(section.sh_offset, section.sh_size);
}

bool shapesExecution(std::string_view name, const Elf64_Shdr& section) {
    constexpr std::array prefixes{".rodata",         ".data",      ".nv.constant",
                                  ".nv.global.init", ".nv_fatbin", ".hip_fatbin"};
    return (section.sh_flags & SHF_EXECINSTR) != 0 ||
           std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

} // namespace

std::string machineCodeHash(std::string_view file) {
    const auto header = elfHeaderAt<Elf64_Ehdr>(file, 0);
    if (!header || !file.starts_with(ELFMAG) || header->e_ident[EI_CLASS] != ELFCLASS64)
        return hashOf(file);
    const auto sectionAt = [&](std::uint64_t index) {
        return elfHeaderAt<Elf64_Shdr>(file, header->e_shoff + index * header->e_shentsize);
    };
    const auto nameTable = sectionAt(header->e_shstrndx);
    const std::string_view names = nameTable ? sectionBytes(file, *nameTable) : "";

    std::vector<std::string> hashes;
    for (std::uint64_t index = 0; index < header->e_shnum; ++index) {
        const auto section = sectionAt(index);
        if (section && section->sh_name < names.size() &&
            shapesExecution(names.substr(section->sh_name), *section))
            hashes.push_back(hashOf(sectionBytes(file, *section)));
    }
    return hashes.empty() ? hashOf(file) : hashOfParts(hashes);
}

} // namespace plateau
