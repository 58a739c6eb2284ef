//! An actix route with nothing around it, which is the least that a request can cost.

use actix_web::{App, HttpServer, web};

#[derive(serde::Serialize)]
struct Health {
    status: &'static str,
}

#[actix_web::main]
async fn main() -> std::io::Result<()> {
    let health = || async { web::Json(Health { status: "ok" }) };
    let server = HttpServer::new(move || App::new().route("/healthz", web::get().to(health)));
    let server = server.tcp_nodelay(true).bind("127.0.0.1:0")?;
    server.addrs().iter().for_each(|address| println!("http://{address}"));
    server.run().await
}
