# Finds every library, and names all that are missing in one message.
find_package(PkgConfig REQUIRED)

set(missing "")
macro(pliant_need name found)
  if(NOT ${found})
    list(APPEND missing "${name}")
  endif()
endmacro()

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Only MPI's C interface is used")
find_package(MPI QUIET COMPONENTS C CXX)
pliant_need("MPI: put its mpicc on PATH" MPI_FOUND)

# PETSc's own variables win over what else pkg-config would find.
foreach(name PETSC SLEPC)
  set(folder "$ENV{${name}_DIR}")
  if(NOT folder STREQUAL "")
    if(EXISTS "${folder}/$ENV{PETSC_ARCH}/lib/pkgconfig")
      string(APPEND folder "/$ENV{PETSC_ARCH}")
    elseif(NOT EXISTS "${folder}/lib/pkgconfig")
      message(FATAL_ERROR "${name}_DIR is ${folder}, which has no lib/pkgconfig. Set it to the "
        "installation's folder, or unset it. For a build in place, set PETSC_ARCH too.")
    endif()
    set(ENV{PKG_CONFIG_PATH} "${folder}/lib/pkgconfig:$ENV{PKG_CONFIG_PATH}")
  endif()
endforeach()
pkg_check_modules(PETSC IMPORTED_TARGET PETSc>=3.18)
pliant_need("PETSc 3.18 or newer: set PETSC_DIR" PETSC_FOUND)
pkg_check_modules(SLEPC IMPORTED_TARGET SLEPc)
pliant_need("SLEPc: set SLEPC_DIR" SLEPC_FOUND)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 QUIET COMPONENTS C)
pliant_need("HDF5, built with the same MPI: set HDF5_ROOT" HDF5_IS_PARALLEL)

# OpenBLAS if pkg-config knows it and no other is asked for; else any.
if(NOT DEFINED BLA_VENDOR AND NOT DEFINED ENV{BLA_VENDOR} AND NOT DEFINED BLAS_LIBRARIES)
  pkg_check_modules(OPENBLAS QUIET openblas)
  set(BLAS_LIBRARIES ${OPENBLAS_LINK_LIBRARIES})
endif()
if(NOT BLAS_LIBRARIES)
  set(BLA_SIZEOF_INTEGER 4)
  find_package(BLAS QUIET)
endif()
pliant_need("BLAS: name the one that PETSc uses with -DBLAS_LIBRARIES=FILE" BLAS_LIBRARIES)

foreach(name CLI11 Eigen3 FastFloat fmt muparser nanoflann nlohmann_json tomlplusplus)
  find_package(${name} QUIET NO_MODULE)
  pliant_need(${name} ${name}_FOUND)
endforeach()
foreach(name GIF JPEG OpenSSL PNG ZLIB)
  find_package(${name} QUIET)
  pliant_need(${name} ${name}_FOUND)
endforeach()
pkg_check_modules(ZSTD QUIET IMPORTED_TARGET libzstd)
pliant_need(zstd ZSTD_FOUND)
# Debian's package file for xsimd links a library that does not exist.
find_path(XSIMD_INCLUDE_DIR xsimd/xsimd.hpp)
pliant_need(xsimd XSIMD_INCLUDE_DIR)

if(missing)
  list(JOIN missing "\n  " missing)
  message(FATAL_ERROR "Pliant needs these libraries, which were not found:\n  ${missing}\n"
    "Load their modules, or add their folders to CMAKE_PREFIX_PATH, or have cluster/install.sh "
    "--fetch them. See docs/install.md.")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/check_petsc.cmake")

find_package(VTK QUIET COMPONENTS CommonCore CommonDataModel IOCore IOXML)
if(NOT VTK_FOUND)
  message(NOTICE "Pliant: without VTK, .vtu files cannot be read or written. All else works.")
endif()

add_library(parallel_hdf5 INTERFACE IMPORTED)
target_include_directories(parallel_hdf5 INTERFACE ${HDF5_C_INCLUDE_DIRS})
target_link_libraries(parallel_hdf5 INTERFACE ${HDF5_C_LIBRARIES})
add_library(some_blas INTERFACE IMPORTED)
target_link_libraries(some_blas INTERFACE ${BLAS_LIBRARIES})
add_library(xsimd INTERFACE IMPORTED)
target_include_directories(xsimd INTERFACE ${XSIMD_INCLUDE_DIR})
