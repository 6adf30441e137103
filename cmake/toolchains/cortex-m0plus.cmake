set(SPRAT_TARGET cortex-m0plus)
set(sprat_cpu_flags "-mcpu=cortex-m0plus -mthumb -mfloat-abi=soft")
include("${CMAKE_CURRENT_LIST_DIR}/../gcc_toolchain.cmake")
