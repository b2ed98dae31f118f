# Run as a script: writes OUTPUT, a C++ source that holds each of FILES (relative to ROOT) as a string.
set(entries "")
foreach(file IN LISTS FILES)
    file(READ ${ROOT}/${file} text)
    string(APPEND entries "    {\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/support/embedded.h\"

static constexpr plateau::EmbeddedFile files[] = {
${entries}};

std::span<const plateau::EmbeddedFile> plateau::embeddedFiles() {
    return files;
}
")
