@echo off
rem "run [ARGUMENTS]" starts texview, and "run test" runs its tests. The first run sets everything up.
setlocal
if not defined PYTHON (set FIRST=py) else set "FIRST=%PYTHON%"
for %%P in ("%FIRST%" python python3) do (
  "%%~P" -c "import sys; sys.exit(sys.version_info < (3, 8))" >nul 2>nul
  if not errorlevel 1 (
    set "FOUND=%%~P"
    goto found
  )
)
echo texview needs Python 3.11 or later. Install it, or name it: set PYTHON=C:\path\to\python.exe 1>&2
rem After a double click, the message would vanish with its window.
if "%~1"=="" pause
exit /b 2

:found
"%FOUND%" "%~dp0bootstrap.py" %*
set STATUS=%ERRORLEVEL%
if %STATUS% neq 0 if "%~1"=="" pause
exit /b %STATUS%
