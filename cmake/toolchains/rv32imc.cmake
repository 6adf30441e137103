set(SPRAT_TARGET rv32imc)
set(sprat_cpu_flags "-march=rv32imc -mabi=ilp32 --specs=picolibc.specs")
include("${CMAKE_CURRENT_LIST_DIR}/../gcc_toolchain.cmake")
