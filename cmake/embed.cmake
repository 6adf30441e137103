# Writes the table behind compiler/embedded_files.h. Run as a script, with ROOT, LIST (a file of
# paths from ROOT) and OUTPUT defined.
file(STRINGS "${LIST}" paths)
list(SORT paths)
set(draft "${OUTPUT}.tmp")
file(WRITE "${draft}" "#include \"compiler/embedded_files.h\"
using namespace std::string_view_literals;
static constexpr sprat::EmbeddedFile kFiles[] = {\n")
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" text)
  file(APPEND "${draft}" "{\"${path}\"sv, R\"sprat_file(${text})sprat_file\"sv},\n")
endforeach()
file(APPEND "${draft}" "};
std::span<const sprat::EmbeddedFile> sprat::EmbeddedFiles() { return kFiles; }\n")
file(RENAME "${draft}" "${OUTPUT}")
