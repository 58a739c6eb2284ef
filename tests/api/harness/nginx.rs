//! nginx as a reverse proxy, on loopback ports of its own.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::require_programs;

pub struct Nginx {
    pub port: u16,
    process: Child,
    folder: TempDir,
}

impl Nginx {
    /// `site` gives the part of the configuration that goes inside `http`, for a free port and for a folder that
    /// holds a self-signed `cert.pem` and its `key.pem`.
    pub fn start(site: impl Fn(u16, &Path) -> String) -> Self {
        require_programs(&["nginx", "openssl"]);
        let folder = TempDir::new().unwrap();
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
                       -keyout key.pem -out cert.pem";
        let made = Command::new("openssl").args(request.split(' ')).current_dir(&folder).output().unwrap();
        assert!(made.status.success(), "{made:?}");

        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        // `gzip on` is in Debian's own nginx.conf.
        let configuration = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}\nhttp {{ access_log off; gzip on; {}\n{}\n}}",
            temporary.concat(),
            site(port, folder.path())
        );
        fs::write(folder.path().join("nginx.conf"), configuration).unwrap();
        let mut command = Command::new("nginx");
        let process =
            command.args(["-c", "nginx.conf", "-e", "error.log", "-p"]).arg(folder.path()).spawn().unwrap();
        let mut nginx = Self { port, process, folder };
        // It writes its pid once it has bound its ports.
        while !nginx.folder.path().join("nginx.pid").exists()
            || TcpStream::connect(("127.0.0.1", port)).is_err()
        {
            assert!(nginx.process.try_wait().unwrap().is_none(), "nginx did not start");
            thread::sleep(Duration::from_millis(20));
        }
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
        if thread::panicking() {
            eprintln!(
                "nginx's log:\n{}",
                fs::read_to_string(self.folder.path().join("error.log")).unwrap_or_default()
            );
        }
    }
}
